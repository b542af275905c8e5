#define BELOW(x, limit) ((x) < (limit) ? (x) : 0)
static unsigned char mode = 200;

static inline __attribute__((always_inline)) int low(int bits) {
  return bits;
}

int shadowed(unsigned count, signed char trim) {
  if (trim < -8 || count <= 4000000000u) return 0;
  unsigned width = count;
  {
    unsigned width = count & 3;
    if (count & 4) return width;
  }
  int later = trim;
  return width + later;
}

int in_macro(unsigned n) { return BELOW(n, 10); }

int inlined(int a) {
  if (a == 0) return low(7);
  return low(a & 3);
}

int global(int on) {
  if (on) return 0;
  return mode;
}
