from fdegym_site.cli import main

main()
