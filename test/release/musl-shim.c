/* What Debian's static libstdc++ takes from glibc and musl lacks. Debian has no libstdc++ for musl. */
#include <stddef.h>

size_t strftime_l(char *, size_t, const char *, const void *, void *);
int getentropy(void *, size_t);

char __libc_single_threaded;
void *__dso_handle;

size_t __strftime_l(char *out, size_t size, const char *format, const void *time, void *locale) {
  return strftime_l(out, size, format, time, locale);
}

unsigned arc4random(void) {
  unsigned value;
  getentropy(&value, sizeof value);
  return value;
}

/* Only for unwinding an exception, and Bun throws none. */
int _dl_find_object(void *address, void *result) { return -1; }

/* Thread-local objects are never destroyed. */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library) { return 0; }
