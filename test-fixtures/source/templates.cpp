template <class T> T halve(T x) {
  if (x < 10) return x;
  return 0;
}
int both(int a, unsigned b) { return halve(a) + halve(b); }

int opaque();
template <bool Fixed> int pick() {
  const int k = Fixed ? 100 : opaque() & 3;
  return k + 1;
}
int picks() { return pick<true>() + pick<false>(); }
