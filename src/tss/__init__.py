from tss import bundle

bundle.use()
