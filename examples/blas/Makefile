# A naive BLAS, and a program that calls it. To tune it:
#   hone tune --for speed --run './train dgemm dtrsm' --budget 4m -- make
CFLAGS = -O3 -march=native -ffast-math
OBJECTS = slevel2.o dlevel2.o slevel3.o dlevel3.o xerbla.o

train: train.c calls.h libnaive.so
	$(CC) -O1 -o $@ train.c -ldl -lm

libnaive.so: $(OBJECTS)
	$(CC) -shared -o $@ $(OBJECTS)

s%.o: %.c blas.h
	$(CC) $(CFLAGS) -fPIC -DSINGLE -c -o $@ $<

d%.o: %.c blas.h
	$(CC) $(CFLAGS) -fPIC -c -o $@ $<

xerbla.o: xerbla.c blas.h
	$(CC) $(CFLAGS) -fPIC -c -o $@ $<

clean:
	rm -f train libnaive.so *.o

.PHONY: clean
