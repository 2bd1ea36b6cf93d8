#pragma once

#include "analysis/files/source_provider.h"

namespace hlsl_layout {

/// Directives that define a macro unless something has done so. `head` may have parameters.
std::string defaultMacro(std::string_view head, std::string_view body);

/// One of the includes that come with Unity's editor, such as `UnityCG.cginc`.
bool isEditorInclude(std::string_view name);
/// One of the two that Unity adds unasked. Their stand-ins hold all that shaders need of them.
bool isImplicitInclude(std::string_view name);
/// "com.unity.x" for "Packages/com.unity.x/…"; otherwise empty.
std::string_view packageOfInclude(std::string_view name);

/// How to supply an include of a package or of the editor, as a sentence. Empty for any other.
std::string adviceOnAbsent(std::string_view include);

/// For an include of the editor or of a package, the macros by which shaders declare buffers and
/// textures.
std::optional<SourceProvider::StandIn> unityStandInFor(std::string_view name);

} // namespace hlsl_layout
