// Stands in for the traits and concepts with which maths libraries constrain their templates.
#pragma once

#define HLSL_LAYOUT_TRAIT(name, test)                                                              \
  template <typename Type>                                                                         \
  struct name : bool_constant<(test)> {};                                                          \
  template <typename Type>                                                                         \
  constexpr bool name##_v = (test);
#define HLSL_LAYOUT_RELATION(name, test)                                                           \
  template <typename First, typename Second>                                                       \
  struct name : bool_constant<test(First, Second)> {};                                             \
  template <typename First, typename Second>                                                       \
  constexpr bool name##_v = test(First, Second);
#define HLSL_LAYOUT_TRANSFORM(name)                                                                \
  template <typename Type>                                                                         \
  struct name {                                                                                    \
    using type = __##name(Type);                                                                   \
  };                                                                                               \
  template <typename Type>                                                                         \
  using name##_t = __##name(Type);

namespace std {
template <typename Type, Type Value>
struct integral_constant {
  static constexpr Type value = Value;
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <typename...>
using void_t = void;

template <bool Holds, typename Type = void>
struct enable_if {};
template <typename Type>
struct enable_if<true, Type> {
  using type = Type;
};
template <bool Holds, typename Type = void>
using enable_if_t = typename enable_if<Holds, Type>::type;

template <bool Holds, typename Then, typename Otherwise>
struct conditional {
  using type = Otherwise;
};
template <typename Then, typename Otherwise>
struct conditional<true, Then, Otherwise> {
  using type = Then;
};
template <bool Holds, typename Then, typename Otherwise>
using conditional_t = typename conditional<Holds, Then, Otherwise>::type;

// clang-format off
HLSL_LAYOUT_TRAIT(is_arithmetic, __is_arithmetic(Type))
HLSL_LAYOUT_TRAIT(is_enum, __is_enum(Type))
HLSL_LAYOUT_TRAIT(is_floating_point, __is_floating_point(Type))
HLSL_LAYOUT_TRAIT(is_integral, __is_integral(Type))
HLSL_LAYOUT_TRAIT(is_scalar, __is_scalar(Type))
HLSL_LAYOUT_TRAIT(is_signed, __is_signed(Type))
HLSL_LAYOUT_TRAIT(is_unsigned, __is_unsigned(Type))
HLSL_LAYOUT_RELATION(is_same, __is_same)
HLSL_LAYOUT_TRANSFORM(decay)
HLSL_LAYOUT_TRANSFORM(make_signed)
HLSL_LAYOUT_TRANSFORM(make_unsigned)
HLSL_LAYOUT_TRANSFORM(remove_cv)
HLSL_LAYOUT_TRANSFORM(remove_cvref)
HLSL_LAYOUT_TRANSFORM(underlying_type)
// clang-format on

template <typename Type>
concept floating_point = __is_floating_point(Type);
template <typename Type>
concept integral = __is_integral(Type);
template <typename First, typename Second>
concept same_as = __is_same(First, Second);
} // namespace std
