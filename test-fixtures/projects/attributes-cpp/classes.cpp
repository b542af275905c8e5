#include "shared.h"

struct Counter {
  int count;
  int get() const;
  virtual int step(int *by);
};

// SUGGEST: get pure
// NO-SUGGEST: get noescape this
int Counter::get() const { return count; }

// An override may do more.
// NO-SUGGEST: step pure
// NO-SUGGEST: step noescape by
// NO-SUGGEST: step const-pointer by
int Counter::step(int *by) { return *by; }

// So may another instance.
// NO-SUGGEST: first pure
template <class T> T first(T *items) { return *items; }

// SUGGEST: head pure
// SUGGEST: head const-pointer items
// SUGGEST: head noescape items
int head(int &items) { return first(&items) + doubled(2); }
int untraced() { return traced(1); }

// NO-SUGGEST: positive pure
int positive(int n) {
  if (n < 0) throw n;
  return n;
}

// SUGGEST: refuse noreturn
void refuse() { throw 0; }

struct Guard { int id; ~Guard(); };
// NO-SUGGEST: guard pure
Guard guard() { return {1}; }

// NO-SUGGEST: destroy noescape number
// NO-SUGGEST: destroy const-pointer number
void destroy(int *number) { delete number; }

// NO-SUGGEST: consume const-pointer number
int consume(int &&number) { return number; }
