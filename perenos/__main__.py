from perenos.cli import main

main()
