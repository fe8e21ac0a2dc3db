"""A private certificate authority, through the openssl program."""

import subprocess


def _make(file, common_name, *options):
    key = file.with_suffix(".key")
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
    command += ["-days", "2", "-subj", f"/CN={common_name}", "-keyout", key, "-out", file, *options]
    subprocess.run(command, check=True, capture_output=True)
    return key


class Authority:
    def __init__(self, folder, name):
        self.file = folder / f"{name}.pem"
        self._key = _make(self.file, name, "-addext", "keyUsage=keyCertSign")

    def issue(self, name, alternative_names=None, use="clientAuth"):
        """Returns one file that holds the certificate and its key."""
        file = self.file.with_name(f"{self.file.stem}-{name}.pem")
        extensions = ["basicConstraints=CA:FALSE", f"extendedKeyUsage={use}"]
        extensions += [f"subjectAltName={alternative_names}"] if alternative_names else []
        options = [word for extension in extensions for word in ("-addext", extension)]
        key = _make(file, name, "-CA", self.file, "-CAkey", self._key, *options)
        file.write_text(file.read_text() + key.read_text())
        return file

    def for_server(self):
        """The `server.tls` section of a server on loopback."""
        file = str(self.issue("server", "IP:127.0.0.1,DNS:sluice.test", "serverAuth"))
        return {"certificate": file, "key": file}
