#define RESET
#include "library/../shared.h"

struct voice *last;

void remember(struct voice *voice) { last = voice; }

int loud(struct voice *voice) { touch(voice); return scaled(100); }
