#include <string>
#include <vector>

namespace library {

using Titles = std::vector<std::string>;

/// Books in the order that they were added.
class LIBRARY_EXPORT Shelf : private Furniture {
 public:
  explicit Shelf(int limit) : limit_(limit) { titles_.reserve(limit); }
  ~Shelf();

  const std::string &at(int position) const;
  bool operator==(const Shelf &other) const = default;

  template <typename Title>
  void add(Title title) {
    // std::cout << title;
    titles_.push_back(title);  // NOLINT
  }

 private:
  void sort();

  int limit_;
  Titles titles_;
};

struct Loan {
  int days;
};

const std::string &Shelf::at(int position) const {
  Loan loan(position);  // Not a prototype.
  return titles_.at(loan.days);
}

static int spare() { return Shelf(2).at(0).size(); }

}  // namespace library

TEST(Shelf, StartsEmpty) {
  EXPECT_EQ(library::spare(), 0);
}
