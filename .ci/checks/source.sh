# The last commit, installed by its URL.
install_and_smoke "git+file://$root"
