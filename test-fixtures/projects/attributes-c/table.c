#include <stddef.h>

struct node;
size_t visit(struct node *node);
size_t (*const visitors[])(struct node *) = {visit};
