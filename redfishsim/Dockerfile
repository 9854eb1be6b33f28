# The context is the folder of static Linux executables; `make images` builds both.
FROM scratch
COPY redfishsim /redfishsim
USER 65532:65532
ENTRYPOINT ["/redfishsim"]
CMD ["serve", "--listen=0.0.0.0:8000"]
