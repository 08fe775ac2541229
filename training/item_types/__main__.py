from training.item_types.train import main

if __name__ == "__main__":
    main()
