"""What a real SMTP server has been handed."""

import email
import email.policy
import queue
import re


class Inbox:
    def __init__(self):
        self.letters = queue.Queue()
        self.reply = "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.reply.startswith("2"):
            envelope.rcpt_tos.append(address)
        return self.reply

    async def handle_DATA(self, server, session, envelope):
        self.letters.put(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def token(self, purpose, to="ann@example.org"):
        letter = self.letters.get(timeout=30)
        assert letter["To"] == to
        return re.search(rf"http://cards\.example/account/{purpose}#(\S+)", letter.get_content())[1]
