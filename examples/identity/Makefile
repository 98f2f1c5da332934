CFLAGS ?= -O1 -Wall -Wextra
WOLFSSL ?= -l:libwolfssl.a
# Without these, wolfSSL 5.5.4 keeps the handshake's X25519 to itself.
TO_CORE = -DOCTA_WOLFSSL_ID=1 -Wl,--wrap=wc_curve25519_init_ex

.PHONY: life
.DELETE_ON_ERROR:

# The core lasts as long as `simulate`, so the second boot is a warm restart.
life: build/boot build/app.sig build/device.crt build/cloud.crt build/stage.pem
	@cd build && rm -f cloud.sock && { \
	    openssl s_server -unix cloud.sock -naccept 2 -rev -brief -tls1_3 -groups X25519 \
	        -cert cloud.crt -key cloud.pem -Verify 1 -verify_return_error -CAfile device.crt \
	        > cloud.log 2>&1 & trap "kill $$! 2> /dev/null || true" EXIT; } && \
	octacurve simulate --hash --side-port 0=device.pem --side-port 1=stage.pem -- \
	    sh -c './boot app app.sig && echo "(warm restart)" && ./boot app app.sig'

build/driver/octacurve.mk:
	octacurve generate --hash -o build
include build/driver/octacurve.mk

COMPILE = $(CC) $(CFLAGS) $(OCTACURVE_INCLUDES) $(OCTACURVE_SIMULATOR_INCLUDES)

build/library.o: $(OCTACURVE_SOURCES) $(OCTACURVE_SIMULATOR_SOURCES)
	$(COMPILE) -r $^ -o $@

build/boot: boot.c build/library.o build/vendor.pem
	key=$$(octacurve pubkey build/vendor.pem --format hex | sed 's/../0x&,/g') && \
	$(COMPILE) -DVENDOR_KEY="$$key" boot.c build/library.o -o $@

build/app: app.c build/library.o $(OCTACURVE_WOLFSSL_SOURCES)
	$(COMPILE) $(OCTACURVE_WOLFSSL_INCLUDES) $(TO_CORE) $^ $(WOLFSSL) -lm -o $@

# The factory
build/app.sig: build/app build/vendor.pem
	openssl pkeyutl -sign -rawin -inkey build/vendor.pem -in $< -out $@

.PRECIOUS: build/%.pem
build/%.pem:
	openssl genpkey -algorithm ed25519 -out $@

build/%.crt: build/%.pem
	openssl req -x509 -key $< -subj /CN=$* -out $@
