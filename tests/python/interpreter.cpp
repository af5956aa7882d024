// Python itself, to be linked with the sanitizers.
#include <Python.h>

int main(int count, char** words) { return Py_BytesMain(count, words); }
