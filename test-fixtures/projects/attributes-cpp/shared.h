extern int calls;

// The other unit gives it another body.
// NO-SUGGEST: traced pure
inline int traced(int n) {
#ifdef TRACE
  calls++;
#endif
  return n;
}

// SUGGEST: doubled const
inline int doubled(int n) { return 2 * n; }
