#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; size_t length; };

// SUGGEST: must_have malloc
void *must_have(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

// SUGGEST: empty malloc
struct node *empty(size_t length) {
  struct node *node = must_have(sizeof *node);
  node->next = NULL;
  node->length = length + 1;
  return node;
}

// SUGGEST: text malloc
char *text(const char *from) { return strcpy(must_have(strlen(from) + 1), from); }

// Each of these results may hold a pointer.
// NO-SUGGEST: prepend malloc
struct node *prepend(struct node *next) {
  struct node *node = empty(0);
  node->next = next;
  return node;
}
// NO-SUGGEST: prepended malloc
struct node *prepended(struct node *next) { return prepend(next); }
// NO-SUGGEST: duplicate malloc
void *duplicate(const void *from, size_t size) { return memcpy(must_have(size), from, size); }
// NO-SUGGEST: bytewise malloc
void *bytewise(const char *from, size_t size) {
  char *to = must_have(size);
  for (size_t i = 0; i < size; i++) to[i] = from[i];
  return to;
}
// NO-SUGGEST: boxed malloc
uintptr_t *boxed(uintptr_t address) {
  uintptr_t *box = must_have(sizeof *box);
  *box = address;
  return box;
}
static void link(struct node **node, struct node *next) { (*node)->next = next; }
// NO-SUGGEST: linked malloc
struct node *linked(struct node *next) {
  struct node *node = empty(0);
  link(&node, next);
  return node;
}
// NO-SUGGEST: opened malloc
FILE *opened(void) { return tmpfile(); }
// NO-SUGGEST: nothing malloc
void *nothing(void) { return NULL; }

// NO-SUGGEST: release noescape node
// NO-SUGGEST: release const-pointer node
void release(struct node *node) { free(node); }

// NO-SUGGEST: size_of noescape node
// SUGGEST: size_of const-pointer node
size_t size_of(struct node *node) { return node ? node->length : 0; }

// NO-SUGGEST: length_in noescape node
// NO-SUGGEST: length_in const-pointer node
size_t *length_in(struct node *node) { return &node->length; }

// NO-SUGGEST: marked noescape node
// NO-SUGGEST: marked const-pointer node
size_t marked(__attribute__((noescape)) const struct node *node) { return node->length; }

// Its type must stay that of the table's entries.
// NO-SUGGEST: visit const-pointer node
// SUGGEST: visit noescape node
size_t visit(struct node *node) { return node->length; }
