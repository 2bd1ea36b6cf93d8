install(TARGETS hlsl-layout)
