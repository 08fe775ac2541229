from training.citation.train import main

if __name__ == "__main__":
    main()
