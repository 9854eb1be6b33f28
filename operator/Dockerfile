# The context is the folder of static Linux executables; `make images` builds both.
FROM scratch
COPY metal-operator /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
