from training.matching.train import main

if __name__ == "__main__":
    main()
