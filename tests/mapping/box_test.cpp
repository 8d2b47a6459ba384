#include "mapping/box.hpp"

#include <algorithm>

#include "sim/random.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Box, DivLeavesTheRemainderLastAndModInterleaves) {
  Box box({7});
  box.div({3});
  EXPECT_THAT(box.children()[2]->contents(), ElementsAre(4, 5, 6));
  box.mod({3});
  EXPECT_THAT(box.children()[0]->contents(), ElementsAre(0, 3, 6));
  EXPECT_THAT(box.children()[2]->contents(), ElementsAre(2, 5));
}

TEST(Box, OperationsMoveCellsAsDefined) {
  const auto after = [](auto operation) {
    Box box({2, 4});
    operation(box);
    return box.contents();
  };
  EXPECT_THAT(after([](Box& box) { box.tilt(1, 0, 1); }), ElementsAre(0, 1, 2, 3, 7, 4, 5, 6));
  EXPECT_THAT(after([](Box& box) { box.shear(0, 1, -1); }), ElementsAre(0, 1, 2, 3, 5, 6, 7, 4));
  EXPECT_THAT(after([](Box& box) { box.zigzag(0, 1, 1, 1); }), ElementsAre(0, 5, 2, 7, 4, 1, 6, 3));
  EXPECT_THAT(after([](Box& box) { box.zorder(); }), ElementsAre(0, 2, 4, 6, 1, 3, 5, 7));
  EXPECT_THAT(after([](Box& box) { box.transpose({1, 0}); }), ElementsAre(0, 4, 1, 5, 2, 6, 3, 7));
}

TEST(Box, AnOperationOnAPieceOnlyPermutesThatPiece) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Box box({2 + random.below(6), 2 + random.below(6), 1 + random.below(3)});
    box.cut({2, 2, 1}, std::vector{Box::Cut::div, Box::Cut::mod, Box::Cut::div});
    Box& piece = *box.children()[3];
    const auto before = piece.contents();
    const auto other = box.children()[0]->contents();
    piece.tilt(0, 1, random.below(9) - 4);
    piece.zigzag(1, 2, random.below(4), 1 + random.below(3));
    piece.zorder();
    piece.transpose({2, 0, 1});
    EXPECT_TRUE(std::ranges::is_permutation(piece.contents(), before));
    EXPECT_EQ(box.children()[0]->contents(), other);
  }
}

TEST(Box, MistakesAreRefused) {
  const auto a = std::make_shared<Box>(Box::Numbers{4, 4});
  const auto b = std::make_shared<Box>(Box::Numbers{15});
  EXPECT_THAT(error_of([&] { a->tilt(1, 1, 1); }), HasSubstr("must differ"));
  EXPECT_THAT(error_of([&] { a->div({5, 1}); }), HasSubstr("from 1 to 4, not 5"));
  EXPECT_THAT(error_of([&] { a->transpose({0, 0}); }), HasSubstr("each of 0, 1 once"));
  EXPECT_THAT(error_of([&] { Box::map(a, b); }), HasSubstr("sizes differ"));
  EXPECT_THAT(error_of([&] { Box({1 << 20, 1 << 20}); }), HasSubstr("at most"));
}

}  // namespace
}  // namespace tryst
