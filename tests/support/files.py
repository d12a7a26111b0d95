import stat


def mode_of(path):
    """The file's permissions, as `ls -l` shows them."""
    return stat.filemode(path.stat().st_mode)
