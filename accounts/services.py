def first_admin_path() -> str | None:
    return None
