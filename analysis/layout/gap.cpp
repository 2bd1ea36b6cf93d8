#include "analysis/layout/gap.h"

#include "analysis/model/text.h"

namespace hlsl_layout {
namespace {

const char* patternOf(GapReason reason) {
  switch (reason) {
  case GapReason::Alignment: return "'{0}' aligns to {1} bytes";
  case GapReason::WouldCrossRow: return "'{0}' would cross a 16-byte row";
  case GapReason::ArrayStartsRow: return "'{0}' is an array, which starts a new 16-byte row";
  case GapReason::StructStartsRow: return "'{0}' is a struct, which starts a new 16-byte row";
  case GapReason::MatrixStartsRow: return "'{0}' is a matrix, which starts a new 16-byte row";
  case GapReason::PrecisionChanges:
    return "'{0}' changes between minimum and full precision, which starts a new 16-byte row";
  case GapReason::ExplicitOffset: return "'{0}' has an explicit offset";
  case GapReason::AfterBase: return "'{0}' follows the padding at the end of the base struct";
  case GapReason::AfterUnnamedBits: return "'{0}' follows an unnamed bit-field or a resource";
  case GapReason::ArrayStride: return "the elements of the array '{0}' are {1} bytes apart";
  case GapReason::MatrixStride: return "the vectors of the matrix '{0}' are {1} bytes apart";
  case GapReason::MatrixOversized:
    return "DXC sizes the 16-bit matrix '{0}' as if its components took 4 bytes";
  case GapReason::StructTail: return "the struct '{0}' is padded to its alignment";
  case GapReason::ResourceSlot: return "DXC reserves the size of one element for the buffer '{0}'";
  }
  return "";
}

} // namespace

std::string describe(const Gap& gap, std::string_view member) {
  return format(patternOf(gap.reason), member, gap.step);
}

} // namespace hlsl_layout
