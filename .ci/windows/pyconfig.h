/* What the limited API must know of 64-bit Windows, so that the host's other Python headers can be compiled for it. */
#include <basetsd.h>

#define MS_WINDOWS
#define MS_WIN32
#define MS_WIN64
#define HAVE_DECLSPEC_DLL
#define HAVE_ERRNO_H
#define HAVE_STDDEF_H
#define HAVE_WCHAR_H
#define Py_ENABLE_SHARED 1
#define NT_THREADS

#define SIZEOF_INT 4
#define SIZEOF_LONG 4
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 8
#define SIZEOF_VOID_P 8
#define SIZEOF_WCHAR_T 2

#define HAVE_PY_SSIZE_T
#define PY_SSIZE_T_MAX LLONG_MAX
typedef long long Py_ssize_t;
