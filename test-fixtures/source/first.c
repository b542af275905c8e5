#include "shared.h"
#include "library/library.h"

void remember(struct voice *voice);

int quiet(struct voice *voice) { touch(voice); return scaled(3); }

void prepare(struct voice *voice) {
  struct voice *alias = voice;
  if (alias->length < 64) remember(alias);
}

void publish(struct voice *voice) { library_send(voice); }

int step(unsigned note) {
  unsigned degree = note % 12;
  if (degree > 11) remember(0);
  return degree;
}
