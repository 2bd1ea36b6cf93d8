// Stands in for the forerunner of DirectXMath, whose types lie in no namespace.
#pragma once

#include "./DirectXMath.h"
#include "./DirectXPackedVector.h"

using namespace DirectX;
using namespace DirectX::PackedVector;
