from besom.cli import main

main()
