// Stands in for Explorer, whose desktop Wine 8 lacks: a Progman window with a WorkerW in it.
#include <windows.h>

static HWND make(const char *class, DWORD style, HWND parent) {
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .lpszClassName = class});
    return CreateWindowA(class, class, style | WS_VISIBLE, 0, 0, 800, 600, parent, NULL, NULL, NULL);
}

int main(void) {
    HWND background = make("WorkerW", WS_CHILD, make("Progman", WS_POPUP, NULL));
    SetTimer(NULL, 0, 100, NULL);
    for (MSG message; GetMessageA(&message, NULL, 0, 0);) {
        DispatchMessageA(&message);
        RECT area;
        if (GetWindowRect(GetWindow(background, GW_CHILD), &area) && area.right == 800 && area.bottom == 600) {
            SetWindowTextA(GetParent(background), "it has a wallpaper");
        }
    }
}
