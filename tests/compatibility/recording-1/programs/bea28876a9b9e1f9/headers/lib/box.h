typedef struct { int value; } Box;
int unpack(Box box);
