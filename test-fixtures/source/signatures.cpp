struct Big { long words[5]; };
struct Two { char *data; long size; };
struct Odd { int a, b, c; };
struct Empty {};
struct Owner { Owner(const Owner &); int handle; };
enum class Color : unsigned char { red, green };
typedef const char *Name;

namespace ns {
namespace { int hidden(int) { return 1; } }

struct S { Big make(Two two, Empty, Odd odd, Big big, Owner owner, const int &r) const; };
Big S::make(Two two, Empty, Odd odd, Big big, Owner owner, const int &r) const { return big; }

void scalars(bool flag, Color color, Name name, char *const *argv, int (*rows)[4], void (*log)(int, ...), ...) {}

template <class T> T twice(T x) { return x + x; }
int user(int *a, int *b) {
  a = b;
  auto lambda = [](int q) { return q; };
  return twice(1) + twice(2u) + hidden(lambda(3));
}
}  // namespace ns
