// The C++ side of a buffer.
