FROM golang:1.26 AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /helmvet ./cmd/helmvet

FROM alpine:3.22
# --since and --staged read commits through Git.
RUN apk add --no-cache git
COPY --from=build /helmvet /usr/local/bin/helmvet
WORKDIR /repository
ENTRYPOINT ["helmvet"]
