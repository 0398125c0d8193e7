# An image converter around the stb codecs, from Debian's libstb-dev. Nothing here knows of hone.

CFLAGS := -Oz -MMD -MP
LDLIBS := -lm
CODECS := decode.o encode.o formats.o

convert: convert.o $(CODECS)

test: round_trip
	./round_trip

round_trip: round_trip.o $(CODECS)

clean:
	rm -f convert round_trip *.o *.d

.PHONY: test clean
-include *.d
