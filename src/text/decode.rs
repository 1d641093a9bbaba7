//! Bytes to text, whichever editor or spreadsheet wrote them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Unreadable;

/// Decodes UTF-8, UTF-16 or Windows-1252, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> Result<String, Unreadable> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Unreadable::whole("This is a spreadsheet or document file. Save it as CSV or plain text first."));
    }
    let (text, _, _) = guess(bytes).decode(bytes);
    if text.contains('\0') || text.starts_with("%PDF-") {
        return Err(Unreadable::whole("This is not a text file."));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The encoding to assume; a byte-order mark overrides it.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |offset| bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    if zeros(1) > bytes.len() / 4 {
        UTF_16LE
    } else if zeros(0) > bytes.len() / 4 {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let little: Vec<u8> = "Naïad’s\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = "\u{feff}Naïad’s\r".encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in ["\u{feff}Naïad’s\n".as_bytes(), b"Na\xEFad\x92s\r\n", &little, &big] {
            assert_eq!(decode(bytes).unwrap(), "Naïad’s\n");
        }
    }

    #[test]
    fn binary_files_are_named_for_what_they_are() {
        assert!(decode(b"PK\x03\x04rest").unwrap_err().message.contains("Save it as CSV"));
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap_err().message.contains("not a text file"));
    }
}
