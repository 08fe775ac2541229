/* For a compiler that is not GCC, MinGW's headers define __attribute__ away. Clang's intrinsics are made of it. */
#include <_mingw.h>
#undef __attribute__

#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN __attribute__((noreturn))
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED

/* Clang's intrin.h includes setjmp.h for this type alone, and disagrees with the rest of MinGW's. */
#define _INC_SETJMP
typedef long long jmp_buf[32];
