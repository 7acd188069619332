# Installing and packaging. docs/integration.md describes them.
PREFIX ?= /usr/local
DESTDIR ?=

# Nothing that is installed holds PREFIX, so the tree can be moved.
export INSTALL_ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
INSTALL_HOME = liblurch.a $(patsubst $(BUILD)/%,%,$(HOME_FILES))
INSTALL_TREE = VERSION=$(VERSION) packaging/install-tree
TARBALL = $(BUILD)/lurch-$(VERSION).tar.gz

.PHONY: install uninstall dist deb

install: all
	@$(INSTALL_TREE) install "$$INSTALL_ROOT" $(BUILD) $(INSTALL_HOME)

uninstall:
	@$(INSTALL_TREE) uninstall "$$INSTALL_ROOT"

dist:
	@mkdir -p $(BUILD)
	@packaging/make-tarball lurch-$(VERSION) $(TARBALL)

deb: all
	@rm -rf $(BUILD)/deb
	@$(INSTALL_TREE) install $(BUILD)/deb/root/usr $(BUILD) $(INSTALL_HOME) >/dev/null
	@packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)
