"""A certificate authority that lasts for one run."""

import ssl
from pathlib import Path

import trustme


class Certificates:
    def __init__(self, folder: Path) -> None:
        self._authority = trustme.CA()
        self.authority = folder / "ca.crt"
        # For 127.0.0.1, under the names that controllers expect of a webhook's certificate.
        self.certificate = folder / "tls.crt"
        self.key = folder / "tls.key"

        loopback = self._authority.issue_cert("127.0.0.1")
        self._authority.cert_pem.write_to_path(str(self.authority))
        loopback.cert_chain_pems[0].write_to_path(str(self.certificate))
        loopback.private_key_pem.write_to_path(str(self.key))

    def server_context(self, host: str) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._authority.issue_cert(host).configure_cert(context)
        return context
