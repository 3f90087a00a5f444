# oclude-compile finds these headers beside itself, also in the build folder.
standinsdir = $(pkglibexecdir)/cuda

.PHONY: dist-stand-ins uninstall-stand-ins
all-local:
	$(AM_V_at)test -e cuda/cuda_runtime.h || ln -sfnT "$(abs_srcdir)/cuda" cuda

install-exec-local:
	cd "$(srcdir)/cuda" && find . -type f ! -name local.mk ! -name README.md ! -name '*~' ! -name '.*' | while read -r header; do \
		$(INSTALL_DATA) -D "$$header" "$(DESTDIR)$(standinsdir)/$$header" || exit; \
	done

# EXTRA_DIST would take the link in the build folder.
dist-stand-ins:
	cp -Rf "$(srcdir)/cuda/." "$(distdir)/cuda" && chmod -R u+w "$(distdir)/cuda"

uninstall-stand-ins:
	rm -rf "$(DESTDIR)$(standinsdir)"

distclean-local:
	test ! -L cuda || rm cuda
