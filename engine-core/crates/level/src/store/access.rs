//! Who may use a file. A save replaces a file by a new one, which must be given the same rights.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::file_system::{folder_of, is_unsupported};

/// The permissions, owner, group and access control list (ACL) of a file that is about to be replaced.
pub(super) struct Access {
    file: PathBuf,
    metadata: Metadata,
}

impl Access {
    /// Reads the rights of a file, or gives `None` if there is none yet.
    ///
    /// A read-only file is an error, and so is a folder that does not exist.
    pub fn of(file: &Path) -> io::Result<Option<Self>> {
        match fs::metadata(file) {
            Ok(old) if old.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
            }
            Ok(metadata) => Ok(Some(Self { file: file.to_owned(), metadata })),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) if folder_of(file).is_dir() => Ok(None),
            Err(_) => {
                let message = format!("the folder {} does not exist", folder_of(file).display());
                Err(io::Error::new(ErrorKind::NotFound, message))
            }
        }
    }

    /// Gives the new file at `path` as much of this as its file system and the user's own rights allow.
    pub fn give_to(&self, new: &File, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let given = new.metadata()?;
            if given.gid() != self.metadata.gid() {
                self.where_possible("group", fchown(new, None, Some(self.metadata.gid())))?;
            }
            // Only an administrator can do this. Anybody else becomes the owner.
            if given.uid() != self.metadata.uid() {
                self.where_possible("owner", fchown(new, Some(self.metadata.uid()), None))?;
            }
        }
        self.where_possible("ACL", self.copy_acl(path))?;
        // Permissions come last, since a change of owner or ACL can change them.
        if new.metadata()?.permissions() != self.metadata.permissions() {
            self.where_possible("permissions", new.set_permissions(self.metadata.permissions()))?;
        }
        Ok(())
    }

    /// Only logs a refusal to set some right.
    ///
    /// FAT, FUSE and many network shares give every file the same rights, and refuse to set any.
    pub fn where_possible(&self, what: &str, outcome: io::Result<()>) -> io::Result<()> {
        match outcome {
            Err(error) if is_unsupported(&error) || error.kind() == ErrorKind::PermissionDenied => {
                log::warn!("cannot keep the {what} of {}: {error}", self.file.display());
                Ok(())
            }
            other => other,
        }
    }

    /// Linux keeps ACLs, the POSIX kind and those of NFS, among a file's extended attributes. The user's own
    /// attributes and the security label go along with them.
    #[cfg(target_os = "linux")]
    fn copy_acl(&self, to: &Path) -> io::Result<()> {
        use rustix::fs::{XattrFlags, getxattr, listxattr, removexattr, setxattr};
        use rustix::io::Errno;

        const POSIX_ACL: &[u8] = b"system.posix_acl_access";
        const OTHERS: [&[u8]; 3] = [b"system.nfs4_acl", b"security.selinux", b"user."];
        /// The kernel's limit, both for the list of names and for one value.
        const MOST_BYTES: usize = 1 << 16;

        let mut names = vec![0; MOST_BYTES];
        let mut value = vec![0; MOST_BYTES];
        let length = listxattr(&self.file, &mut names[..])?;
        // The new file may have inherited an ACL from its folder that the old one does not have.
        match removexattr(to, POSIX_ACL) {
            Err(Errno::NODATA) => {}
            other => self.where_possible("ACL", other.map_err(Into::into))?,
        }
        let is_kept = |name: &&[u8]| *name == POSIX_ACL || OTHERS.iter().any(|start| name.starts_with(start));
        for name in names[..length].split(|byte| *byte == 0).filter(is_kept) {
            let copied = getxattr(&self.file, name, &mut value[..])
                .and_then(|length| setxattr(to, name, &value[..length], XattrFlags::empty()));
            self.where_possible(&String::from_utf8_lossy(name), copied.map_err(Into::into))?;
        }
        Ok(())
    }

    #[cfg(target_os = "macos")]
    fn copy_acl(&self, to: &Path) -> io::Result<()> {
        let copy = || {
            let wanted = exacl::getfacl(&self.file, None)?;
            if wanted == exacl::getfacl(to, None)? { Ok(()) } else { exacl::setfacl(&[to], &wanted, None) }
        };
        // The crate drops the system's error number, so a share without ACLs cannot be told from another failure.
        copy().map_err(|error: io::Error| io::Error::new(ErrorKind::Unsupported, error))
    }

    #[cfg(windows)]
    fn copy_acl(&self, to: &Path) -> io::Result<()> {
        use windows_permissions::constants::{SeObjectType, SecurityInformation};
        use windows_permissions::wrappers::{
            ConvertSecurityDescriptorToStringSecurityDescriptor as describe, GetNamedSecurityInfo, SetNamedSecurityInfo,
        };

        // These calls need the `\\?\` before a long path.
        let [from, to] =
            [self.file.as_path(), to].map(|file| fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()));
        let old = GetNamedSecurityInfo(&from, SeObjectType::SE_FILE_OBJECT, SecurityInformation::Dacl)?;
        let Some(acl) = old.dacl() else { return Ok(()) };
        // In the descriptor's text, a P among the first flags says that it inherits nothing from the folder.
        let inheritance = match describe(&old, SecurityInformation::Dacl)?.to_string_lossy().starts_with("D:P") {
            true => SecurityInformation::ProtectedDacl,
            false => SecurityInformation::UnprotectedDacl,
        };
        let parts = SecurityInformation::Dacl | inheritance;
        SetNamedSecurityInfo(&to, SeObjectType::SE_FILE_OBJECT, parts, None, None, Some(acl), None)
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
    fn copy_acl(&self, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
