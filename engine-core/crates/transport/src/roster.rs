//! Who may join a listener, and who has.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use quinn::Connection;

use crate::closed::Closed;
use crate::greeting::{Answer, Greeting};
use crate::identity::Token;
use crate::link::Link;
use crate::link_state::LinkState;
use crate::protocol::{Protocol, Side};

pub struct Roster {
    /// The token of the invite that anybody may use.
    pub token: Token,
    /// The links that have been let in and not yet handed to the listener's owner.
    pub arrivals: VecDeque<Link>,
    protocol: Protocol,
    tickets: HashMap<u32, Ticket>,
    links: Vec<Arc<LinkState>>,
}

struct Ticket {
    token: Token,
    link: Weak<LinkState>,
}

impl Roster {
    pub fn new(protocol: Protocol) -> Self {
        Self { token: Token::random(), arrivals: VecDeque::new(), protocol, tickets: HashMap::new(), links: Vec::new() }
    }

    /// Lets a client in, or gives the answer that turns it away. Without a right token, that is always the same.
    pub fn admit(&mut self, greeting: &[u8], connection: &Connection) -> Result<Arc<LinkState>, Answer> {
        let greeting = Greeting::decode(greeting).ok_or(Answer::Refused)?;
        let ticket = self.tickets.iter_mut().find(|(_, ticket)| ticket.token == greeting.token);
        if ticket.is_none() && greeting.token != self.token {
            return Err(Answer::Refused);
        }
        if greeting.version != self.protocol.version.as_bytes() {
            return Err(Answer::OtherVersion(self.protocol.version.clone()));
        }
        if let Some(replaced) = ticket.as_ref().and_then(|(_, ticket)| ticket.link.upgrade()) {
            replaced.close(Closed::Here, "a newer connection has taken its place");
        }
        self.links.retain(|link| link.is_open());
        if self.links.len() >= self.protocol.most_links {
            return Err(Answer::Full);
        }

        let state = Arc::new(LinkState::new(connection.clone(), &self.protocol, Side::Host));
        let mut ticket_holder = None;
        if let Some((&holder, ticket)) = ticket {
            ticket.link = Arc::downgrade(&state);
            ticket_holder = Some(holder);
        }
        // Guests who come and go must not pile up while the owner accepts nobody.
        if self.arrivals.len() >= self.protocol.most_links {
            self.arrivals.retain(|link| link.state().is_open());
        }
        self.arrivals.push_back(Link::new(state.clone(), ticket_holder, None));
        self.links.push(state.clone());
        Ok(state)
    }

    pub fn ticket(&mut self, link: &Link, holder: u32) -> Token {
        let ticket = self.tickets.entry(holder).or_insert_with(|| Ticket { token: Token::random(), link: Weak::new() });
        ticket.link = Arc::downgrade(link.state());
        ticket.token
    }

    pub fn revoke(&mut self, holder: u32) {
        self.tickets.remove(&holder);
        self.arrivals.retain(|link| {
            let is_revoked = link.ticket_holder() == Some(holder);
            if is_revoked {
                link.close("the invite has been withdrawn");
            }
            !is_revoked
        });
    }

    pub fn close_all(&mut self, reason: &str) {
        for link in self.links.drain(..) {
            link.close(Closed::Here, reason);
        }
    }
}
