from bandkin.cli.main import main

main()
