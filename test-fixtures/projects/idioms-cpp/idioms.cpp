#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

// NEVER: checked_loop allocates blocks panics
int checked_loop(const std::vector<int> &v) { int s = 0; for (std::size_t i = 0; i < v.size(); i++) s ^= v.at(i); return s; }

// MAY: checked_past panics
int checked_past(const std::vector<int> &v) { int s = 0; for (std::size_t i = 0; i <= v.size(); i++) s ^= v.at(i); return s; }

// NEVER: present allocates blocks panics
int present(const std::optional<int> &x) { return x ? x.value() : 0; }

// NEVER: sorted allocates blocks panics
void sorted(std::vector<float> &v) { std::sort(v.begin(), v.end(), [](float a, float b) { return std::abs(a) < std::abs(b); }); }

// MAY: stably_sorted allocates
void stably_sorted(std::vector<int> &v) { std::stable_sort(v.begin(), v.end()); }

// NEVER: found allocates blocks panics
bool found(const std::map<int, int> &m, const std::unordered_map<int, int> &u) { for (auto &e : m) if (u.count(e.first)) return true; return false; }

// MAY: inserted allocates
void inserted(std::map<int, int> &m) { m[1] = 2; }

// NEVER: measured allocates blocks panics
std::size_t measured(const std::string &s) { return s.size() + std::string_view(s).find('a'); }

// MAY: refuses panics
// NEVER: refuses allocates blocks
void refuses(int n) { if (n < 0) throw std::invalid_argument("negative"); }

// MAY: explains panics
// NEVER: explains allocates blocks
void explains(int n) { if (n < 0) throw std::runtime_error("bad " + std::to_string(n)); }

// MAY: printed blocks
void printed(int n) { std::cout << n << '\n'; }

// MAY: spin blocks
void spin(std::atomic_flag &f) { while (f.test_and_set(std::memory_order_acquire)) {} }

// NEVER: counted allocates blocks panics
int counted(std::atomic<int> &n) { n.store(1); return n.fetch_add(1) + n.load(); }

int expensive();
// MAY: lazily blocks
int lazily() { static int n = expensive(); return n; }

// NOT-NEVER: called allocates blocks panics
void called(const std::function<void()> &f) { f(); }

// NOT-NEVER: last_owner allocates
void last_owner(std::shared_ptr<int> &p) { p.reset(); }

// MAY: napping blocks
void napping() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

// NEVER: visited allocates blocks panics
int visited(const std::variant<int, float> &v) { return std::visit([](auto x) { return int(x); }, v); }

// NEVER: summed allocates blocks panics
float summed(const std::array<float, 8> &a) noexcept { return std::sqrt(std::accumulate(a.begin(), a.end(), 0.f)); }

// NEVER: asserted allocates blocks panics
int asserted(unsigned n) { n %= 8; assert(n < 8); return n; }

// NEVER: cleared allocates blocks panics
void cleared(std::vector<int> &v) { std::fill(v.begin(), v.end(), 0); v.clear(); }

static void note(bool verbose) { if (verbose) std::cout << "x"; }
// NEVER: quietly allocates blocks panics
void quietly() { note(false); }
