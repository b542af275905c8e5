#define TRACE
#include "shared.h"

int both(int n) { return traced(n) + doubled(n); }
