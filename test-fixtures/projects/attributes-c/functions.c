#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

struct big { long a, b, c; };
static const int primes[] = {2, 3, 5, 7};
int counter;
volatile int port;
_Atomic int flag;
int elsewhere(int);

// SUGGEST: prime const
int prime(unsigned i) { return primes[i % 4]; }

// The pointers to the copy and to the result are not the programmer's.
// SUGGEST: spread const
struct big spread(long n) { return (struct big){n, n, n}; }
// SUGGEST: middle const
long middle(struct big big) { big.a = 0; return big.b; }
// SUGGEST: copied pure
// NO-SUGGEST: copied const
struct big copied(const struct big *big) { return *big; }
// NO-SUGGEST: taken pure
struct big taken(struct big *big) { big->a = 0; return *big; }

// A call may be deleted, so it must be certain to return and must do nothing else.
// NO-SUGGEST: wait_for pure
int wait_for(int n) { while (1) if (n == 3) return n; }
// NO-SUGGEST: checked pure
int checked(int n) { if (n < 0) abort(); return n; }
// NO-SUGGEST: root pure
double root(double x) { return sqrt(x); }
// NO-SUGGEST: poll pure
int poll(void) { return port; }
// NO-SUGGEST: peek pure
int peek(void) { return atomic_load_explicit(&flag, memory_order_relaxed); }
// NO-SUGGEST: forwarded pure
int forwarded(int n) { return elsewhere(n); }
// NO-SUGGEST: caller const
void *caller(void) { return __builtin_return_address(0); }
// NO-SUGGEST: idle pure
void idle(void) {}

// Another library may replace it.
// NO-SUGGEST: hook pure
__attribute__((weak)) int hook(void) { return 0; }
// NO-SUGGEST: hooked pure
int hooked(void) { return hook(); }

// These are written already.
// NO-SUGGEST: twice pure
__attribute__((const)) int twice(int n) { return 2 * n; }
// NO-SUGGEST: count pure
__attribute__((pure)) int count(void) { return counter; }
// NO-SUGGEST: widened pure
__attribute__((const)) struct big widened(long n) { return (struct big){n}; }
// NO-SUGGEST: quit noreturn
_Noreturn void quit(void) { exit(1); }

// SUGGEST: thrice const
__attribute__((pure)) int thrice(int n) { return 3 * n; }
// SUGGEST: fail noreturn
// NO-SUGGEST: fail pure
int fail(void) { quit(); }

// NO-SUGGEST: hidden pure
static int hidden(void) { return 0; }
// NO-SUGGEST: main pure
int main(void) { return hidden(); }
