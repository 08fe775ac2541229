from training.works.train import main

if __name__ == "__main__":
    main()
